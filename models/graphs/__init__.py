"""Transformers as OpenVINO graphs, built straight from their weights: this needs neither torch nor a trace."""
