"""SigLIP as OpenVINO graphs, built straight from its weights: preparing it needs neither torch nor a trace."""
