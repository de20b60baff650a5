"""Training and exporting models. Only this half needs torch."""
