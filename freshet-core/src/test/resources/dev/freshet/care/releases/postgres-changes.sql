update payments set amount = 5 where id = 1;
delete from refunds where id = 2;
insert into orders values (3, 'filter', '2020-01-03 00:00Z');
