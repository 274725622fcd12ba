"""The criteria that score a candidate split, built in or from plug-ins."""
