"""What `referee doctor` looks at. It downloads and prepares nothing, and switches no camera on."""
