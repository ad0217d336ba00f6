"""Calculators that no template is needed for, because the question's units leave only one sum."""
