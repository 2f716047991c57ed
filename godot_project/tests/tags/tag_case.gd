extends "res://tests/support/case.gd"
## What the tag tests share.

const SETTING = "cardwright/tags/file"
const ACTION_GAME = "res://tag_demo/tags.json"

var game = TagRegistry.open(ACTION_GAME)


func after_each():
	ProjectSettings.set_setting(SETTING, "")


## Returns a list that fills with "+tag" and "-tag" as `tags` signals them.
func flips_of(tags):
	var flips = []
	tags.tag_gained.connect(func(tag): flips.append("+" + tag))
	tags.tag_lost.connect(func(tag): flips.append("-" + tag))
	return flips


## The manual's code blocks in one language.
func examples(language):
	var manual = FileAccess.get_file_as_string(repository_path("docs/tags.md"))
	var blocks = RegEx.create_from_string("(?s)```%s\\n(.*?)```" % language).search_all(manual)
	return blocks.map(func(block): return block.get_string(1))


func compiled(source):
	var script = GDScript.new()
	script.source_code = source
	assert_eq(script.reload(), OK, source)
	return script
