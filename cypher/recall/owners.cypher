// Whose memory the store holds.

// name: largest_owners
MATCH (owner:MemOwner) WHERE owner.sequence > 0 AND NOT owner.owner STARTS WITH $prefix
RETURN owner.owner ORDER BY owner.sequence DESC, owner.owner LIMIT $most;
