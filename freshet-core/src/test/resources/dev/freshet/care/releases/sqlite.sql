create table products (id integer primary key, name text);
insert into products values (1, 'copper kettle'), (2, 'burr grinder'), (3, 'paper filter');

create table customers (id integer primary key, city text, ssn text);
insert into customers values (1, 'Bern', 'ssn-0001'), (2, 'Lima', 'ssn-0002');

create table visits (day integer, page text);
insert into visits values (1, 'home'), (1, 'home'), (2, 'cart');

create table clicks (day integer, page text);
insert into clicks values (1, 'home'), (2, 'cart'), (3, 'help');

create table trades (id integer primary key, year integer);
insert into trades values (1, 1997), (2, 1998);

create table readings (id integer primary key);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 50)
insert into readings select i from n;

create table counter (id integer primary key, value integer);
insert into counter values (1, 1);
