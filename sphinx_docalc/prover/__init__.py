"""Proposes proofs, which count only once the kernel has replayed them."""
