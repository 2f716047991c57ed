extends "../combat/combat_case.gd"
## What the deck tests share. The hero owns three Jabs, a Kick, an Ember and a Frost, which are instances 1 to 6.
## Attacks takes 2 or 3 cards and starts with a Jab and the Kick. Style takes Ember or Frost, by its module.

const TREK = "res://tests/deck/trek"

var trek = CombatContent.open(TREK)


func start_trek(options = {}):
	assert_eq(trek.get_problems(), [])
	return CombatSession.start(trek, &"trek", 1, options)


func ids(cards):
	return cards.map(func(card): return String(card.id))


func hand(session):
	var cards = ids(session.get_zone(&"hand").cards)
	cards.sort()
	return cards


func codes(loadout):
	return loadout.get_problems().map(func(problem): return problem.code)


func succeed(result):
	assert_true(result.ok, result.message)
	return result


## A scratch copy of the fixture, with some text replaced.
func fixture(replacements = {}):
	var text = FileAccess.get_file_as_string(repository_path("tests/fixtures/loadout/v1.tres"))
	return write(scratch_path("deck.tres"), replaced(text, replacements))


## A scratch copy of the package, with some text replaced in every file.
func patched_trek(replacements):
	for file in DirAccess.get_files_at(TREK):
		var text = FileAccess.get_file_as_string(TREK.path_join(file))
		write(scratch_path("trek/" + file), replaced(text, replacements))
	return scratch_path("trek")


func replaced(text, replacements):
	for old in replacements:
		text = text.replace(old, replacements[old])
	return text


func saved_text(loadout):
	assert_eq(ResourceSaver.save(loadout, scratch_path("saved.tres")), OK)
	return FileAccess.get_file_as_string(scratch_path("saved.tres"))
