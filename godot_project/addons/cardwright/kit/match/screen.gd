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


## A seat is called after its first hero, unless another hero has that name too.
static func name_seat(id: String, sight: CombatSeat) -> String:
	var heroes: Array = sight.get_actors().filter(func(actor: CombatActor) -> bool: return actor.is_hero)
	var names: Array = heroes.map(func(hero: CombatActor) -> String: return hero.name)
	var first: int = heroes.find_custom(func(hero: CombatActor) -> bool: return hero.seat == id)
	return names[first] if first >= 0 and names.count(names[first]) == 1 else Lore.word_id(id)
