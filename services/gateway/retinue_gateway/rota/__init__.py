"""The rota and the allocation policy, which the allocator keeps; and the files that they come in."""
