"""What every formula stands on: errors, the input boundary, and rounding once."""
