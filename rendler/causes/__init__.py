"""Finding the line behind a finding, by undoing one edit after another in a tab."""
