"""The faults of one capture as findings, from the evidence that the browser has given."""
