"""What changes between the takes of one view, and so says nothing about the other side.

Noise is held by element and aspect, not by area. So a clock is left out wherever it has been
pushed to, and its colour, the words beside it and what it pushes are still compared.
"""
