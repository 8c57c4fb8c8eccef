// The lease, the pause and how far consolidation has come. All of it lies on the owner's node, and goes with it.
// plans: fixed

// name: locked_owner
MATCH (owner:MemOwner {owner: $owner}) USING INDEX SEEK owner:MemOwner(owner)
SET owner.owner = owner.owner
WITH owner

// name: store_is_paused
EXISTS { MATCH (store:MemStore {uid: 'store'}) USING INDEX SEEK store:MemStore(uid) WHERE store.upkeep_paused }

// name: live_lease
// By the database's clock, which all processes share.
CASE WHEN owner.lease_until > timestamp() THEN owner.lease END

// name: take_lease
// Gives who holds it afterwards. $abandoned is a lease whose process is known to be gone.
<<locked_owner>>
FOREACH (_ IN CASE WHEN coalesce(<<live_lease>>, $lease) IN [$lease, $abandoned] THEN [1] ELSE [] END |
  SET owner.lease = $lease, owner.lease_until = timestamp() + $milliseconds)
RETURN owner.lease;

// name: renew_lease
// Gives nothing if the lease was lost, and else whether upkeep is paused.
<<locked_owner>> WHERE owner.lease = $lease
SET owner.lease_until = timestamp() + $milliseconds
RETURN owner.upkeep_paused IS NOT NULL OR <<store_is_paused>>;

// name: release_lease
<<locked_owner>> WHERE owner.lease = $lease
REMOVE owner.lease, owner.lease_until;

// name: set_upkeep_state
<<locked_owner>>
SET owner += $state;

// name: pause_store
MATCH (store:MemStore {uid: 'store'}) USING INDEX SEEK store:MemStore(uid)
SET store.upkeep_paused = $paused;

// name: due_facts
MATCH (fact:MemFact) USING INDEX SEEK fact:MemFact(owner, due_at)
WHERE fact.owner = name AND fact.due_at <= $now

// name: due_links
MATCH (one)-[link:RELATED_TO]->(other) USING INDEX SEEK link:RELATED_TO(owner, due_at)
WHERE link.owner = name AND link.due_at <= $now

// name: upkeep_states
RETURN <<store_is_paused>> AS paused, COLLECT {
  UNWIND $owners AS name
  MATCH (owner:MemOwner {owner: name}) USING INDEX SEEK owner:MemOwner(owner)
  RETURN owner {
    .owner, .revision, .sequence, .last_stamp, .consolidated_at, .last_changes,
    examined: coalesce(owner.examined_through, 0), finished: coalesce(owner.consolidated_through, 0),
    paused: owner.upkeep_paused IS NOT NULL, lease: <<live_lease>>,
    has_due: EXISTS { <<due_facts>> } OR EXISTS { <<due_links>> }
  }
} AS owners;
