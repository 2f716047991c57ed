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
const COST = "it costs {needed} {name}, with {available} to spend"
const DRAW = "Draw {amount} {amount:plural:card|cards}"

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


func test_scenes_follow_a_change_of_language():
	var session = CombatSession.start(kit, &"kit", 1)
	var entered = of_type(session.start_encounter(&"cellar").events, "encounter_started")[0].actors[1]
	session.submit(play_of(session, "daze"))
	var views = ["card", "actor", "actor"].map(
		func(kind): return load("res://addons/cardwright/scenes/%s_view.tscn" % kind).instantiate()
	)
	views.map(func(view): add_child(view))
	views[0].card = session.get_card(held(session, "jab"))
	views[1].show_actor(session.get_actor(&"rat"))
	views[2].enter(entered)
	var expected = {
		"en": ["Jab", "Deal 4 damage.", "Rat", "Stun 1", "Bite", "Rat"],
		"fr": ["Direct", "Inflige 4 dégâts.", "Surmulot", "Sonné 1", "Morsure", "Surmulot"],
	}
	for language in expected:
		TranslationServer.set_locale(language)
		await get_tree().process_frame
		var shown = [views[0].get_node("%Title").text, views[0].get_node("%Text").get_parsed_text()]
		shown += [views[1].get_node("%Name").text, views[1].get_node("%Statuses").get_child(0).get_node("Stacks").text]
		assert_eq(shown + [views[1].explain()[0].title, views[2].get_node("%Name").text], expected[language])


func test_pseudolocalization_garbles_the_translation_but_not_its_numbers():
	var domain = TranslationServer.get_or_add_domain(&"")
	TranslationServer.pseudolocalization_enabled = true
	var expected = TranslationServer.pseudolocalize("Inflige %s dégâts").replace("%s", "4") + "."
	assert_eq(kit.describe_card(&"jab").description.text, expected)
	domain.pseudolocalization_override_enabled = true
	for skips in [false, true]:
		domain.pseudolocalization_skip_placeholders_enabled = skips
		var description = kit.describe_card(&"jab").description
		assert_eq(description.text.substr(description.spans[0].start, description.spans[0].length), "4")
		assert_eq(description.numbers[0].account.text.count("4"), 2)
		assert_false("Inflige" in description.text)
	domain.pseudolocalization_override_enabled = false
	assert_true(TranslationServer.pseudolocalization_enabled)
	TranslationServer.pseudolocalization_enabled = false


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
	for english in FRENCH.keys() + [COST]:
		assert_contains(texts, english)
	assert_false("a note" in texts, "metadata is not for players")


func open_cards(cards):
	var manifest = {"packageId": "game", "version": "1.0.0", "dependencies": ["standard"]}
	var files = {
		"package": manifest,
		"cards": cards,
		"entities": {"hero": {}, "rat": {}},
		"encounters": {"cellar": {"enemies": ["rat"]}},
		"runs": {"game": {"playerId": "hero", "startingCards": cards.keys().slice(0, 1)}},
	}
	for kind in files:
		write(scratch_path("game/%s.json" % kind), JSON.stringify(files[kind]))
	return CombatContent.open(scratch_path("game"))


func draws(counts):
	var cards = {}
	for count in counts:
		cards["draw_%d" % count] = {"effects": [{"draw": count}]}
	var content = open_cards(cards)
	return cards.keys().map(func(id): return content.describe_card(id).description.text)


func install_russian(messages):
	var rule = "n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2"
	var header = 'msgid ""\nmsgstr ""\n"Language: ru\\n"\n"Plural-Forms: nplurals=3; plural=(%s);\\n"\n\n' % rule
	write(scratch_path("ru.po"), header + messages)
	TranslationServer.remove_translation(translation)
	translation = ResourceLoader.load(scratch_path("ru.po"), "", ResourceLoader.CACHE_MODE_IGNORE)
	TranslationServer.add_translation(translation)
	TranslationServer.set_locale("ru")


func test_an_untranslated_plural_follows_english_in_any_language():
	assert_eq(draws([1, 2, 21]), ["Draw 1 card.", "Draw 2 cards.", "Draw 21 cards."])


func test_a_translations_own_forms_follow_the_locales_rule():
	install_russian('msgid "%s"\nmsgstr "Возьмите {amount} {amount:plural:карту|карты|карт}"\n' % DRAW)
	assert_eq(
		draws([1, 3, 11, 21]), ["Возьмите 1 карту.", "Возьмите 3 карты.", "Возьмите 11 карт.", "Возьмите 21 карту."]
	)


func test_the_english_forms_are_a_plural_message():
	var sentence = 'msgid "%s"\nmsgstr "+{amount} {amount:plural:card|cards}"\n\n' % DRAW
	var forms = 'msgid "card"\nmsgid_plural "cards"\nmsgstr[0] "карта"\nmsgstr[1] "карты"\nmsgstr[2] "карт"\n'
	install_russian(sentence + forms)
	assert_eq(draws([2, 5, 21]), ["+2 карты.", "+5 карт.", "+21 карта."])


func test_a_refusal_is_translated_before_it_is_filled_in():
	translation.add_message(COST, "il faut {needed} {name}, pas {available}")
	translation.add_message("Energy", "Énergie")
	var session = CombatSession.start(open_cards({"dear": {"cost": 5}}), &"game", 1)
	session.start_encounter(&"cellar")
	assert_eq(session.get_card(1).refusal.message, "il faut 5 Énergie, pas 3")
	assert_eq(session.play_card(1).message, "il faut 5 Énergie, pas 3")


func test_keywords_are_explained_in_the_players_language_and_stay_text():
	translation.add_message("Exhaust", "[b]Épuisée[/b]")
	var content = open_cards({"daze": {"tags": ["exhaust"], "effects": [{"apply": "stun"}]}})
	var view = load("res://addons/cardwright/scenes/card_view.tscn").instantiate()
	add_child(view)
	view.card = content.describe_card(&"daze")
	assert_eq(view.get_node("%Text").get_parsed_text(), "Apply 1 Sonné. [b]Épuisée[/b].")
	assert_eq(
		view.card.get_keywords()[0], {"kind": "status", "id": "stun", "name": "Sonné", "description": "Ne peut agir."}
	)
	assert_eq(view.explain().map(func(entry): return entry.title), ["Sonné", "[b]Épuisée[/b]"])
	assert_eq(content.describe_status(&"stun").get_keywords(), [])
