"""The link graph: tree.py picks the cards, layout.py places them, and Graphviz draws them."""
