"""Tests that use the command as a person would."""
