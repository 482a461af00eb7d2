"""Probes, metrics, the audit log and parked events."""
