extends "tag_case.gd"


func test_every_example_runs():
	assert_eq(examples(MANUAL, "json").size(), 1)
	var registry = TagRegistry.from_text(examples(MANUAL, "json")[0])
	assert_eq(registry.get_problems(), [])
	# The one whole script is played over a network in test_sync.gd.
	var snippets = examples(MANUAL, "gdscript").filter(func(code): return not code.begins_with("extends"))
	assert_eq(snippets.size(), examples(MANUAL, "gdscript").size() - 1)
	for code in snippets:
		var script = compiled("static func run(registry: TagRegistry) -> bool:\n%s\n\treturn true" % code.indent("\t"))
		assert_true(script.run(registry), code)
