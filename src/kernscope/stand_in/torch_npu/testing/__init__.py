"""What tests of operators import."""
