"""What all requests share, whatever their resource."""
