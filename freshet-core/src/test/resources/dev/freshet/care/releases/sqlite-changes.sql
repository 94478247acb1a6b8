update products set name = 'steel kettle' where id = 1;
insert into customers values (3, 'Oslo', 'ssn-0003');
insert into visits values (3, 'help');
delete from clicks where day = 1;
insert into clicks values (4, 'home');
delete from trades where id = 1;
insert into trades values (3, 1999);
update counter set value = 2;
