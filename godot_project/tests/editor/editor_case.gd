@tool
extends "res://tests/support/case.gd"
## The base of the tests that run in the editor. A file's tests share one project, which starts empty but for the addon.
## Each test enables the plugin, and gets a small package in res://game.

const GAME = "res://game"
const PATIENCE_MILLISECONDS = 45000
const CARDS = {
	"jab": {"displayName": "Jab", "cost": 1, "tags": ["attack"], "effects": [{"type": "DAMAGE", "flatValue": 4}]},
	"kick":
	{"displayName": "Kick", "cost": 2, "tags": ["attack.heavy"], "effects": [{"type": "DAMAGE", "flatValue": 7}]},
	"ember": {"displayName": "[b]Ember[/b]", "cost": 0, "description": "[color=red]Warm[/color] <i>%s</i>"},
	"frost": {"displayName": "Frost", "cost": 0},
}
const GROUPS = [
	{
		"groupId": "attacks",
		"displayName": "Attacks",
		"minimum": 2,
		"maximum": 3,
		"allowDuplicateDefinitions": true,
		"catalog": {"requiredTags": ["attack"]},
		"startingCardIds": ["jab", "jab"],
	},
	{
		"groupId": "style",
		"displayName": "Style",
		"minimum": 1,
		"maximum": 1,
		"allowDuplicateDefinitions": false,
		"moduleIds": ["fire", "ice"],
		"startingModuleId": "fire",
	},
]
const FILES = {
	"package": {"packageId": "game", "version": "1.0.0", "dependencies": ["standard"]},
	"cards": CARDS,
	"actions": {"bite": {"displayName": "Bite", "tags": ["attack"], "effects": [{"type": "DAMAGE", "flatValue": 3}]}},
	"entities":
	{
		"hero": {"displayName": "Hero", "resources": {"health": 30}},
		"rat": {"displayName": "Rat", "resources": {"health": 20}, "ai": {"moves": ["bite"]}},
	},
	"encounters": {"cellar": {"enemies": ["rat"]}},
	"modes": {"trek": {"extends": "standard.composed", "deckCompositionPolicyId": "trek"}},
	"deck-composition-policies":
	{"trek": {"groups": GROUPS, "editWindows": ["OutsideCombat"], "revisionMigration": "RebindCompatible"}},
	"deck-modules":
	{
		"fire": {"cardIds": ["ember"], "startingCardIds": ["ember"]},
		"ice": {"cardIds": ["frost"], "startingCardIds": ["frost"]},
	},
	"runs":
	{"trek": {"modeId": "trek", "playerId": "hero", "startingCards": ["jab", "jab", "jab", "kick", "ember", "frost"]}},
}
const DECK_FIELDS = """format_version = 1
content_path = "%s"
run_id = &"trek"
selection = "
[attacks]
%s

[style: fire]
ember
"
"""

var plugin


func before_each():
	await until(func(): return not EditorInterface.get_resource_filesystem().is_scanning() and _is_scanned())
	await prepare_project()
	await enable_plugin()


func after_each():
	EditorInterface.set_plugin_enabled("cardwright", false)
	await get_tree().process_frame


func prepare_project():
	for kind in FILES:
		write_json(GAME.path_join(kind + ".json"), FILES[kind])
	await scan()


func enable_plugin():
	EditorInterface.set_plugin_enabled("cardwright", true)
	plugin = get_tree().root.find_child("CardwrightPlugin", true, false)
	await until(func(): return GAME in plugin.packages.folders() or not DirAccess.dir_exists_absolute(GAME))
	await until(func(): return Array(plugin.packages.folders()).all(func(own): return watcher(own).is_ready()))
	await get_tree().process_frame


func watcher(folder = GAME):
	return plugin.packages.watcher(folder)


func write_json(path, value):
	write(path, JSON.stringify(value, "\t", false))


func write_deck(path, attacks = "jab\njab", package = GAME):
	write(path, '[gd_resource type="DeckLoadout" format=3]\n\n[resource]\n' + DECK_FIELDS % [package, attacks])


func write_scene_with_deck(path, attacks = "jab\njab", package = GAME):
	var deck = '[sub_resource type="DeckLoadout" id="1"]\n' + DECK_FIELDS % [package, attacks]
	write(path, '[gd_scene format=3]\n\n%s\n[node name="Level" type="Node"]\nmetadata/deck = SubResource("1")\n' % deck)


## Has the editor look at the disk, as it does when its window is entered.
func scan():
	var files = EditorInterface.get_resource_filesystem()
	await until(func(): return not files.is_scanning())
	files.scan()
	await files.filesystem_changed
	await until(func(): return not files.is_scanning())


## Lets deferred calls and layout happen.
func settle():
	await get_tree().process_frame
	await get_tree().process_frame


## Fails if the condition does not come to hold.
func until(condition):
	var deadline = Time.get_ticks_msec() + PATIENCE_MILLISECONDS
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			fail("waited in vain")
			return
		await get_tree().process_frame


## Each row of a list, as "title|detail|trailing".
func rows(list):
	return range(list.count).map(list.row).map(func(row): return "|".join([row.title, row.detail, row.trailing]))


func titles(list):
	return range(list.count).map(func(index): return list.row(index).title)


func _is_scanned():
	return EditorInterface.get_resource_filesystem().get_filesystem().get_subdir_count() > 0
