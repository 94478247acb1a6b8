create table payments (id int primary key, amount numeric);
insert into payments select i, i * 1.5 from generate_series(1, 8) i;
insert into payments values (9, 994.25), (10, 1025.00);

create table refunds (id int primary key, amount numeric);
insert into refunds values (1, 20.5), (2, 100.125), (3, 9);

create table orders (id int primary key, item text, updated timestamptz);
insert into orders
values (1, 'kettle', '2020-01-01 00:00Z'), (2, 'grinder', '2020-01-02 00:00Z');
