@template.part.field(label = "New password", name = "password", type = "password", hint = "At least 8 characters.", required = true)
@template.part.field(label = "Repeat it", name = "again", type = "password", required = true)
