"""The public service, and the only one that sees who a patient is."""
