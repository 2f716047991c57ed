extends CombatScreen
## What the screens of a match share. They read `play.seat`, and there is no session.

const Venue := preload("venue.gd")

var match_game: CombatMatchGame:
	get:
		return game as CombatMatchGame


func get_scenery() -> Texture2D:
	var id: String = match_game.get_encounter_id()
	var outline: CombatEncounterOutline = game.content.describe_encounter(id)
	var art: String = "" if outline == null else outline.art
	return get_theme_scenery(&"default", id) if art.is_empty() else CombatArt.scenery(art, id)


## A seat is called after its first hero.
static func name_seat(id: String, sight: CombatSeat) -> String:
	for actor: CombatActor in sight.get_actors():
		if actor.is_hero and actor.seat == id:
			return actor.name
	return Lore.word_id(id)
