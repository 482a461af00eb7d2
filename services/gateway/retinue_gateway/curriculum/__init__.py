"""The conditions: editing them, their checklists, and teaching the model a rare one."""
