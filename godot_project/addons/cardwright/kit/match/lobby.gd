extends "screen.gd"
## The first screen of a match: whom to play, and with what deck. If the content cannot be played, it says why.

const Title := preload("../screens/title.gd")


func _ready() -> void:
	%Continue.pressed.connect(match_game.continue_match)
	%Bot.pressed.connect(_start.bind(Venue.Mode.BOT))
	%OneScreen.pressed.connect(_start.bind(Venue.Mode.ONE_SCREEN))
	%Host.pressed.connect(_start.bind(Venue.Mode.HOST))
	%Join.pressed.connect(_start.bind(Venue.Mode.JOIN))
	%Watch.pressed.connect(_start.bind(Venue.Mode.WATCH))
	%Address.text_submitted.connect(_start.bind(Venue.Mode.JOIN).unbind(1))
	%Address.text = match_game.venue.address
	%Copy.pressed.connect(_copy_code)
	%Compendium.pressed.connect(game.open_dialog.bind(&"compendium"))
	%Language.pressed.connect(game.settings.next_language)
	%Quit.pressed.connect(get_tree().quit)
	# A browser has no ENet.
	for part: Control in [%Quit, %Network]:
		part.visible = not OS.has_feature("web")


func refresh() -> void:
	var game_name: String = ProjectSettings.get_setting("application/config/name", "")
	%Name.text = tr(game_name if game.title.is_empty() else game.title)
	%Story.text = tr(game.story)
	%Continue.visible = match_game.venue.has_save()
	%Bot.theme_type_variation = &"" if %Continue.visible else &"ChosenButton"
	%Language.text = game.settings.get_language_name()
	%Language.visible = game.settings.get_languages().size() > 1
	%Address.placeholder_text = tr("The host's address")
	%Deck.placeholder_text = tr("Your deck code")
	%OtherDeck.placeholder_text = tr("The bot's or the second player's")
	var is_playable: bool = game.career.get_run(game.content, game.get_run_id()) != null
	%Choices.visible = is_playable
	%Problems.visible = not is_playable
	%Problems.text = "" if is_playable else Title.describe_problems(game)


func get_scenery() -> Texture2D:
	return get_theme_scenery(&"title")


func _start(mode: Venue.Mode) -> void:
	match_game.start_match(mode, [%Deck.text, %OtherDeck.text], %Address.text)


func _copy_code() -> void:
	var deck: DeckLoadout = game.deck
	%Deck.text = (DeckLoadout.create(game.content_path, game.get_run_id()) if deck == null else deck).get_code()
	if DisplayServer.has_feature(DisplayServer.FEATURE_CLIPBOARD):
		DisplayServer.clipboard_set(%Deck.text)
