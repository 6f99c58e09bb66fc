"""Abilities as cards print them: text to the `Ability` record, and back."""
