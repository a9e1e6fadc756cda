"""How many agents one scheduler keeps busy: a simulation, fed with measurements."""
