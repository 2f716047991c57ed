extends "res://tests/support/case.gd"
## What the tag tests share.

const MANUAL = "docs/tags.md"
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


func compiled(source):
	var script = GDScript.new()
	script.source_code = source
	assert_eq(script.reload(), OK, source)
	return script
