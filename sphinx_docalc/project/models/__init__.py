"""What is checked by evaluating a model."""
