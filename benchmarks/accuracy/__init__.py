"""How often Rendler's verdicts are right, on real pages with seeded faults and noise."""
