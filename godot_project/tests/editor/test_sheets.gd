@tool
extends "export_case.gd"

const RELICS = "id,displayName,art\nbell,Bell,res://art/card.svg\n"


func test_sheets_are_not_imported_as_translations_and_are_exported_with_the_game():
	write("res://game/relics.csv", RELICS)
	write("res://game/cards/more.tsv", "id\tcost\nnick\t1\n")
	write("res://game/words.csv", "id,fr\nJab,Direct\n")
	var files = CombatFiles.open(GAME)
	assert_eq(files.export_sheet("cards", "res://balance.csv").apply(), "")
	await scan()
	await until(func(): return FileAccess.file_exists("res://game/words.fr.translation"))
	var made = Array(DirAccess.get_files_at(GAME) + DirAccess.get_files_at("res://"))
	assert_eq(made.filter(func(file): return file.ends_with(".translation")), ["words.fr.translation"])
	assert_contains(FileAccess.get_file_as_string("res://game/relics.csv.import"), 'importer="keep"')
	assert_true(files.import_sheet("cards", "res://balance.csv").is_empty())

	for settings in [{}, {"export_filter": "scenes", "export_files": ["res://main.tscn"]}]:
		var told = pack(await preset_of(settings))
		assert_eq(told.errors, [])
		var archive = ZIPReader.new()
		archive.open(scratch_path("pack.zip"))
		assert_eq(archive.read_file("game/relics.csv").get_string_from_utf8(), RELICS)
		assert_true(archive.file_exists("game/cards/more.tsv"))
		archive.close()
