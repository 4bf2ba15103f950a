"""Forms that are declared by their slots, or learned from examples."""
