"""Data sets of labelled clips. Nothing here needs torch."""
