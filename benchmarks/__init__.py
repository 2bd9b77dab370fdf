"""Measurements of accuracy and speed. Run each as: python3 run.py benchmark NAME."""
