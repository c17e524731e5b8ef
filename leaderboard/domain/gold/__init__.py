"""Test sets: importing them, switching between them, and their input packs."""
