extends "combat_case.gd"

const FRENCH = {
	"Jab": "Direct",
	"Rat": "Surmulot",
	"Bite": "Morsure",
	"Cellar": "Cave",
	"Stun": "Sonné",
	"Block": "Garde",
	"Discard": "Défaussez",
	"Deal {amount} damage": "Inflige {amount} dégâts",
	"{value} base": "{value} de base",
	"Cannot act. One stack goes at the end of its turn.": "Ne peut agir.",
}

var translation = Translation.new()
var locale = TranslationServer.get_locale()


class Curious:
	extends Translation
	var session

	func _get_message(source, _context):
		return StringName("%s %s" % [source, session.state_hash().length()])


func before_each():
	for english in FRENCH:
		translation.add_message(english, FRENCH[english])
	install(translation)


func after_each():
	TranslationServer.remove_translation(translation)
	TranslationServer.set_locale(locale)


func install(french):
	TranslationServer.remove_translation(translation)
	translation = french
	translation.locale = "fr"
	TranslationServer.add_translation(translation)
	TranslationServer.set_locale("fr")


func test_views_are_in_the_players_language():
	var session = start_kit()
	session.submit(play_of(session, "daze"))
	var jab = session.get_card(held(session, "jab"))
	assert_eq([jab.id, jab.name, jab.description.text], [&"jab", "Direct", "Inflige 4 dégâts."])
	assert_eq(jab.description.numbers[0].account.text, "4 de base = 4")
	var rat = session.get_actor(&"rat")
	assert_eq([rat.name, rat.intent.name, rat.intent.description.text], ["Surmulot", "Morsure", "Inflige 3 dégâts."])
	assert_eq([rat.statuses[0].name, rat.statuses[0].description], ["Sonné", "Ne peut agir."])
	assert_eq([session.get_encounter().name, kit.describe_resource(&"block").name], ["Cave", "Garde"])
	assert_eq(kit.describe_card(&"jab").name, "Direct")
	assert_contains(session.get_zone(&"hand").cards.map(func(card): return card.name), "Direct")
	session.play_card(held(session, "sift"))
	assert_eq(session.get_pending_choice().prompt, "Défaussez")


func test_events_are_in_the_players_language_and_the_state_is_not():
	var session = start_kit()
	var jab = play_of(session, "jab")
	for events in [session.preview(jab).events, session.submit(jab).events]:
		assert_eq(events[0].card.name, "Direct")
		assert_eq(of_type(events, "impact")[0].account.text, "4 de base = 4")
	TranslationServer.set_locale("en")
	var english = start_kit()
	assert_eq(english.submit(jab).events[0].card.name, "Jab")
	assert_eq(english.save_text(), session.save_text())


func test_a_scripted_translation_may_call_the_session():
	var curious = Curious.new()
	curious.session = start_kit()
	install(curious)
	assert_eq(curious.session.get_actor(&"rat").name, "Rat 64")
	assert_eq(curious.session.preview(play_of(curious.session, "jab")).events[0].card.name, "Jab 64")
	assert_contains(curious.session.confirm().message, " 64")


func test_the_refusals_of_upgrades_and_migrations_are_translated():
	var curious = Curious.new()
	curious.session = CombatSession.start(CombatContent.open(repository_path("tests/fixtures/journey")), &"run", 1)
	curious.session.upgrade_card(1, &"lance+")
	install(curious)
	var again = curious.session.get_upgrade_options(1).filter(func(option): return option.upgrade.id == "lance+")[0]
	assert_true(again.refusal.message.ends_with(" 64"), again.refusal.message)
	assert_contains(curious.session.plan_migration(null).message, " 64")


func test_the_contents_texts_can_be_listed_for_translators():
	var texts = kit.get_translatable_texts()
	for english in FRENCH.keys().filter(func(text): return text != "{value} base"):
		assert_contains(texts, english)
	assert_false("a note" in texts, "metadata is not for players")
