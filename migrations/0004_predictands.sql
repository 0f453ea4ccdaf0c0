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
