@tool
extends "export_case.gd"

const ADDON = "res://addons/cardwright/"
const LICENCE = "addons/cardwright/LICENSE"
const SECRET = "game/cards/secret.json"
const BROKEN_CARDS = '{\n"jab": { "cots": 1 } }'
const MAIN = ["res://main.tscn"]
const TARGETS = [
	["Linux", "game.x86_64", {}],
	["Linux", "game.zip", {}],
	["Windows Desktop", "game.exe", {"application/modify_resources": false}],
	["Windows Desktop", "game.zip", {"application/modify_resources": false}],
	["macOS", "game.app", {"codesign/codesign": 0, "application/bundle_identifier": "a.b"}],
	["macOS", "game.zip", {"codesign/codesign": 0, "application/bundle_identifier": "a.b"}],
]

var game_files = FILES.keys().map(func(kind): return "game/%s.json" % kind) + under("game", EXTRA.keys())
var dlc_files = under("dlc", EXTRA.keys())


func test_every_mode_packs_what_godot_would_and_adds_only_what_the_game_needs():
	var always = [LICENCE, "art/lore.txt"]
	var needed = always + game_files + [EXTENSION, "tags.json", "art/card.svg", "art/glow.svg"]
	var server = {"res://": "strip", "res://dlc/": "remove", "res://art/": "remove", "res://art/glow.svg": "keep"}
	var modes = [
		[{"export_filter": "all_resources"}, always],
		[{"export_filter": "exclude", "export_files": rooted(dlc_files + ["art/bonus.svg", SECRET])}, always],
		[{"export_filter": "customized", "dedicated_server": true, "customized_files": server}, [LICENCE]],
		[{"export_filter": "scenes", "export_files": MAIN}, needed],
		[{"export_filter": "resources", "export_files": MAIN}, needed],
	]
	for mode in modes:
		for filters in [{}, {"include_filter": "*unused*", "exclude_filter": "tests/*, dlc/*, */SECRET.json"}]:
			var chosen = await preset_of(mode[0].merged(filters))
			var note = "%s %s" % [mode[0].export_filter, filters]
			var ours = pack(chosen)
			if not assert_eq(ours.errors, [], note):
				continue
			plugin.remove_export_plugin(plugin._export)
			var godots = pack(chosen).files
			plugin.add_export_plugin(plugin._export)
			var expected = without(
				godots, under("addons/cardwright/editor", godots) + under("addons/cardwright/icons", godots)
			)
			expected += without(mode[1], [SECRET] if filters else [])
			expected.sort()
			assert_eq([without(ours.files, expected), without(expected, ours.files)], [[], []], note)
			assert_eq(ours.files.size(), expected.size(), note)
	assert_eq(ProjectSettings.get_property_list().filter(func(own): return "autoload/" in own.name), [])


func test_a_scene_on_the_kit_brings_the_screens_that_its_script_loads():
	var scene = '[gd_scene format=3]\n[ext_resource type="Script" path="%skit/game.gd" id="1"]\n' % ADDON
	scene += '[node name="Game" type="Control"]\nscript = ExtResource("1")\ncontent_path = "res://game"\n'
	write("res://kit.tscn", scene)
	EditorInterface.get_resource_filesystem().update_file("res://kit.tscn")
	await settle()
	var told = pack(await preset_of({"export_filter": "scenes", "export_files": MAIN + ["res://kit.tscn"]}))
	var needed = ["kit/fight/fight.tscn", "kit/play.gd", "scenes/drawings.tres", "scenes/view.gd"]
	needed += ["kit/match/board.tscn", "network/match_network.gd", "network/match_tickets.gd", "network/match_bot.gd"]
	assert_eq(without(needed.map(func(file): return "addons/cardwright/" + file), told.files), [])
	DirAccess.remove_absolute("res://kit.tscn")
	EditorInterface.get_resource_filesystem().update_file("res://kit.tscn")


func test_an_add_on_holds_only_its_own_content_and_art():
	for settings in [
		{"export_filter": "resources", "export_files": rooted(dlc_files)},
		{"export_filter": "scenes", "export_files": [], "include_filter": "dlc/*"},
	]:
		var done = pack(await preset_of(settings))
		assert_eq([done.errors, done.files], [[], ["art/bonus.svg", "dlc/cards.json", "dlc/package.json"]])
	write_deck("res://dlc/deck.tres", "jab\njab", "res://dlc")
	write("res://dlc/level.tscn", MAIN_SCENE.replace("res://deck", "res://dlc/deck") + 'metadata/base = "res://game"\n')
	await scan()
	var level = pack(await preset_of({"export_filter": "scenes", "export_files": ["res://dlc/level.tscn"]}))
	assert_eq(level.files, ["art/bonus.svg", "dlc/cards.json", "dlc/deck.tres", "dlc/level.tscn", "dlc/package.json"])
	ProjectSettings.set_setting("application/run/main_scene", "")
	var ticked = rooted(dlc_files + ["dlc/level.tscn"])
	assert_eq(pack(await preset_of({"export_filter": "resources", "export_files": ticked})).files, level.files)
	for file in ["deck.tres", "level.tscn"]:
		DirAccess.remove_absolute("res://dlc/" + file)
	var patch = pack(await preset_of({"export_filter": "resources", "export_files": rooted([SECRET])}))
	assert_eq([patch.errors, patch.files], [[], [SECRET]])
	var pictures = pack(await preset_of({"export_filter": "resources", "export_files": ["res://art/unused.svg"]}))
	assert_eq(pictures.files, ["art/unused.svg"])


func test_an_export_that_would_not_load_says_what_it_lacks():
	for lacking in ["game/entities.json", "game/package.json", "tags.json", "art/card.svg", "art/lore.txt", EXTENSION]:
		var done = pack(await preset_of({"exclude_filter": "tests/*, " + lacking}))
		assert_null(done.files, lacking)
		assert_true(
			done.errors.any(func(text): return text.match("The preset leaves out *res://%s*" % lacking)), lacking
		)
	var ticked = MAIN + rooted(without(game_files, ["game/entities.json"]))
	var unticked = pack(await preset_of({"export_filter": "resources", "export_files": ticked}))
	assert_contains(unticked.errors, "The preset leaves out what res://game needs: res://game/entities.json.")
	var no_package = pack(await preset_of({"exclude_filter": "game/*, dlc/*"}))
	assert_contains(no_package.errors, "res://deck.tres is a deck of res://game, which would not load.")


func test_an_export_packs_the_tag_file_that_its_features_select():
	write_json("res://server_tags.json", {"formatVersion": 1})
	ProjectSettings.set_setting("cardwright/tags/file.server", "res://server_tags.json")
	await scan()
	var chosen = {"export_filter": "scenes", "export_files": MAIN, "custom_features": "server"}
	var server = pack(await preset_of(chosen.merged({"exclude_filter": "tags.json"})))
	assert_true(server.errors.is_empty() and "server_tags.json" in server.files and "tags.json" not in server.files)
	var lacking = pack(await preset_of(chosen.merged({"exclude_filter": "server_tags.json"})))
	assert_contains("\n".join(lacking.errors), "cardwright/tags/file.server")
	ProjectSettings.set_setting("cardwright/tags/file.server", null)
	DirAccess.remove_absolute("res://server_tags.json")


func test_a_broken_file_stops_only_an_export_that_packs_it():
	write_json("res://web/package.json", {"name": "site"})
	write_json("res://web/tags.json", ["news"])
	write("res://" + SECRET, "{ broken")
	write_json("res://dlc/cards.json", {"bonus": {"metadata": {"art": "res://art/gone.svg"}}})
	write_deck("res://old.tres", "jab\npunch")
	write_scene_with_deck("res://level.tscn", "jab\npunch")
	await scan()
	var faults = {
		SECRET: "res://game/cards/secret.json:1:",
		"dlc/*": "error[missing_file]: there is no file `res://art/gone.svg`",
		"old.tres": "res://old.tres: error[unknown_card]: the content has no card `punch`",
		"level.tscn": "res://level.tscn:3:1: error[unknown_card]: the content has no card `punch`",
	}
	for fault in faults:
		var done = pack(await preset_of({"exclude_filter": ",".join(without(faults.keys(), [fault]))}))
		assert_null(done.files, fault)
		assert_contains("\n".join(done.errors), faults[fault])
	assert_eq(pack(await preset_of({"exclude_filter": ",".join(faults.keys())})).errors, [])
	for file in ["old.tres", "level.tscn"]:
		DirAccess.remove_absolute("res://" + file)


func test_a_hidden_package_is_packed_if_something_names_it_and_is_otherwise_mentioned():
	write("res://vault/.gdignore", "")
	for id in ["dependency", "opened", "themes/red", "included", "draft"]:
		var manifest = {"packageId": id.get_file(), "version": "1.0.0", "dependencies": ["standard"]}
		write_json("res://vault/%s/package.json" % id, manifest)
	write_json(GAME + "/package.json", FILES.package.merged({"dependencies": ["../vault/dependency"]}, true))
	write(
		"res://opener.gd", '# "res://vault/draft"\nconst A = "res://vault/opened"\nconst B = "res://vault/themes/%s"\n'
	)
	await scan()
	var needed = ["dependency", "included", "opened", "themes/red"].map(func(id): return "vault/%s/package.json" % id)
	for settings in [{}, {"export_filter": "resources", "export_files": MAIN + ["res://opener.gd"]}]:
		settings.merge({"include_filter": "vault/included/*", "exclude_filter": "tests/*, dlc/*"})
		var done = pack(await preset_of(settings))
		assert_eq(under("vault", done.files), needed)
		assert_eq(done.warnings.map(func(text): return text.get_slice(":", 1)), ["//vault/draft is not packed"])
	var lacking = pack(await preset_of({"exclude_filter": "vault/*"}))
	assert_contains(lacking.errors[0], "res://vault/dependency/package.json")
	DirAccess.remove_absolute("res://opener.gd")
	for file in needed + ["vault/draft/package.json"]:
		DirAccess.remove_absolute("res://" + file)


func test_a_game_that_names_no_package_gets_them_all():
	write("res://main.tscn", '[gd_scene format=3]\n[node name="Main" type="Node"]\n')
	await scan()
	var done = pack(await preset_of({"export_filter": "scenes", "export_files": MAIN}))
	assert_eq([done.warnings.size(), without(game_files + dlc_files, done.files)], [1, []])
	assert_contains(done.warnings[0], "res://dlc")
	ProjectSettings.set_setting("application/run/main_scene", "")
	assert_eq(pack(await preset_of({"export_filter": "resources", "export_files": MAIN})).files, done.files)


func test_every_target_gets_the_notices_and_a_stopped_export_leaves_it_as_it_was():
	for file in ["THIRD-PARTY-NOTICES.txt", "RUST-NOTICES.html", "bin/windows-x86_64/MINGW-NOTICES.txt"]:
		write(ADDON + file, file)
	var builds = []
	for target in TARGETS:
		var options = target[2].merged(stand_in_template(target[0]))
		var chosen = await preset_of({"platform": target[0], "exclude_filter": "tests/*"}, options)
		var path = write(scratch_path("%d/readme" % builds.size()), "").get_base_dir().path_join(target[1])
		builds.append([chosen, "export_project", path])
		assert_eq(run_export(chosen, "export_project", path).code, OK, str(target))
		var shipped = sources_in(path) if path.ends_with(".zip") else digests(path.get_base_dir()).keys()
		var notices = shipped.filter(func(file): return file.get_base_dir().get_file() == "cardwright-licences")
		assert_eq(notices.size(), 4 if target[0] == "Windows Desktop" else 3, str(target))
	for kind in [["export_pack", "data.pck"], ["export_zip", "data.zip"]]:
		builds.append([builds[0][0], kind[0], scratch_path(kind[1])])
		assert_eq(callv("run_export", builds[-1]).code, OK)

	var before = digests(scratch_path())
	write(GAME + "/cards.json", BROKEN_CARDS)
	for build in builds:
		assert_ne(callv("run_export", build).errors, [])
		assert_eq(digests(scratch_path()), before, build[2])
		assert_true(FileAccess.file_exists(build[0].preset.get("custom_template/release")))
	for file in ["THIRD-PARTY-NOTICES.txt", "RUST-NOTICES.html"]:
		DirAccess.remove_absolute(ADDON + file)


func test_a_game_that_could_not_load_the_library_is_stopped():
	var template = stand_in_template("Web")
	var web = {"platform": "Web", "exclude_filter": "tests/*"}
	var page = write(scratch_path("web/readme"), "").get_base_dir().path_join("index.html")
	var errors_with = func(options):
		return "\n".join(run_export(await preset_of(web, options.merged(template)), "export_project", page).errors)
	assert_contains(await errors_with.call({}), "Extensions Support")
	assert_contains(await errors_with.call({"variant/extensions_support": true}), "no library for wasm32")
	write(ADDON + "bin/web/cardwright_godot.wasm", "a library")
	var with_threads = {"variant/extensions_support": true, "variant/thread_support": true}
	assert_contains(await errors_with.call(with_threads), "no library for wasm32")
	assert_false(FileAccess.file_exists(page))
	assert_eq(await errors_with.call({"variant/extensions_support": true}), "")


func test_a_stopped_export_fails_on_the_command_line():
	write(GAME + "/cards.json", BROKEN_CARDS)
	ProjectSettings.save()
	write_preset({}, stand_in_template("Linux"))
	var presets = FileAccess.get_md5("res://export_presets.cfg")
	for flag in ["--export-release", "--export-pack"]:
		var path = write(scratch_path("build/game.zip"), "the earlier build")
		var stopped = run_godot([flag, "Game", path])
		assert_eq(stopped.status, 1)
		assert_contains(stopped.output, "res://game/cards.json:2:")
		assert_eq(digests(path.get_base_dir()), {path: "the earlier build".md5_text()})
	assert_eq(FileAccess.get_md5("res://export_presets.cfg"), presets)


func rooted(files):
	return files.map(func(file): return "res://" + file)


func digests(folder):
	var found = {}
	for file in DirAccess.get_files_at(folder):
		found[folder.path_join(file)] = FileAccess.get_md5(folder.path_join(file))
	for inner in DirAccess.get_directories_at(folder):
		found.merge(digests(folder.path_join(inner)))
	return found


## The options for a template with just what Godot looks at, since these games are never run.
func stand_in_template(platform):
	for library in ["windows-x86_64/cardwright_godot.dll", "macos/libcardwright_godot.dylib"]:
		if not FileAccess.file_exists(ADDON + "bin/" + library):
			write(ADDON + "bin/" + library, "a library")
	var path = scratch_path("template for " + platform)
	var bytes = PackedByteArray()
	bytes.resize(256)
	if platform in ["macOS", "Web"]:
		var archive = ZIPPacker.new()
		archive.open(path)
		var program = "macos_template.app/Contents/MacOS/godot_macos_release.universal"
		archive.start_file("godot.html" if platform == "Web" else program)
		archive.write_file(bytes)
		archive.close_file()
		archive.close()
		return {"custom_template/release": path, "binary_format/architecture": "universal"}
	if platform == "Linux":
		bytes = FileAccess.open(OS.get_executable_path(), FileAccess.READ).get_buffer(4096)
	else:
		bytes.encode_u32(0x3C, 0x80)
		bytes.encode_u32(0x80, 0x4550)
		bytes.encode_u16(0x84, 0x8664)
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)
	return {"custom_template/release": path}.merged(
		{} if platform == "Linux" else {"binary_format/architecture": "x86_64"}
	)
