@import dev.freshet.http.web.To
@import dev.freshet.registry.DatasetReport
@param long run
@param DatasetReport failure
@template.part.action(To.of("/runs/" + run + "/force", "dataset", failure.name()), "Update anyway", "small danger", failure.message())
