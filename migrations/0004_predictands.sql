-- Everything that is forecast names its predictand. What was stored before is of the DMI.

alter table runs add predictand text not null default 'dmi';

alter table outlooks
    add predictand text not null default 'dmi',
    drop constraint outlooks_method_init_revision_key,
    add unique (predictand, method, init, revision);

alter table hindcast_sets
    add predictand text not null default 'dmi',
    drop constraint hindcast_sets_pkey,
    add primary key (predictand, method, protocol, init_month);

alter table cycle drop only_row, add predictand text primary key default 'dmi';

-- An SST's mean and coverage in each box, by its name, taken on the product's own grid. Only the
-- sum of an index's coverages counts, and only that was stored.
alter table frames add boxes json not null default '{}';
update frames
set boxes = json_build_object(
    'west', json_build_array(west, coverage / 2), 'east', json_build_array(east, coverage / 2)
)
where west is not null;
alter table frames drop west, drop east, drop coverage;
