-- Everything that is forecast names its predictand. What was stored before is of the DMI.

-- The predictands of its plan that a run could not forecast, each with the reason.
alter table runs add left_out jsonb not null default '{}';

alter table outlooks
    add predictand text not null default 'dmi',
    drop constraint outlooks_run_key,
    drop constraint outlooks_method_init_revision_key,
    add unique (run, predictand),
    add unique (predictand, method, init, revision);

alter table hindcasts
    add predictand text not null default 'dmi',
    drop constraint hindcasts_pkey,
    add primary key (run, predictand, method, init_month);

alter table hindcast_sets
    add predictand text not null default 'dmi',
    drop constraint hindcast_sets_pkey,
    add primary key (predictand, method, protocol, init_month);

alter table cycle add predictands text[] not null default '{dmi}';
alter table cycle rename observed_index to observed;
update cycle set observed = case when observed is null then '[]' else json_build_array(observed) end;
alter table cycle alter observed set not null;

-- An SST's mean and coverage in each box, by its name, taken on the product's own grid. Only the
-- sum of an index's coverages counts, and only that was stored.
alter table frames add boxes json not null default '{}';
update frames
set boxes = json_build_object(
    'west', json_build_array(west, coverage / 2), 'east', json_build_array(east, coverage / 2)
)
where west is not null;
alter table frames drop west, drop east, drop coverage;
