// Loading maps: Kasuri's XML, text rows, sealed maps, Tiled and LDtk.

#pragma once

#include "levels.hpp"

namespace kasuri {

/// The options for loading a map. `KasuriLoader` describes them. The format is detected from the contents.
class Loader {
    std::optional<Key> secret;
    std::vector<std::string> wall_rules, floor_rules;
    std::optional<std::string> level_name, project_path;
    std::map<std::string, std::vector<uint8_t>> files;
    bool needs_level = false;

    template <class C, class F, class... A> C *open(F function, const A &...arguments) const {
        const auto walls =
            detail::gather<const char *>(wall_rules, [](const std::string &rule) { return rule.c_str(); });
        const auto floors =
            detail::gather<const char *>(floor_rules, [](const std::string &rule) { return rule.c_str(); });
        const auto own_files = detail::gather<KasuriFile>(files, [](const auto &entry) {
            return KasuriFile{entry.first.c_str(), entry.second.data(), entry.second.size()};
        });
        KasuriLoader loader = detail::defaults(kasuri_loader_init);
        loader.key = detail::out(secret ? &*secret : nullptr);
        loader.walls = walls.data();
        loader.wall_count = walls.size();
        loader.floor = floors.data();
        loader.floor_count = floors.size();
        loader.files = own_files.data();
        loader.file_count = own_files.size();
        loader.level = level_name ? level_name->c_str() : nullptr;
        loader.project = project_path ? project_path->c_str() : nullptr;
        loader.require_level = needs_level;
        return detail::get<C *>(function, &loader, arguments...);
    }

  public:
    Loader &key(const Key &own) & {
        secret = own;
        return *this;
    }
    Loader key(const Key &own) && { return std::move(key(own)); }
    /// Adds a rule that selects walls, such as "layer:Walls".
    Loader &walls(std::string rule) & {
        wall_rules.push_back(std::move(rule));
        return *this;
    }
    Loader walls(std::string rule) && { return std::move(walls(std::move(rule))); }
    /// Adds a rule that selects floor. Every other cell is then a wall.
    Loader &floor(std::string rule) & {
        floor_rules.push_back(std::move(rule));
        return *this;
    }
    Loader floor(std::string rule) && { return std::move(floor(std::move(rule))); }
    /// The name, iid or number of the level to load, or "all".
    Loader &level(std::string name) & {
        level_name = std::move(name);
        return *this;
    }
    Loader level(std::string name) && { return std::move(level(std::move(name))); }
    Loader &require_level() & {
        needs_level = true;
        return *this;
    }
    Loader require_level() && { return std::move(require_level()); }
    Loader &project(std::string path) & {
        project_path = std::move(path);
        return *this;
    }
    Loader project(std::string path) && { return std::move(project(std::move(path))); }
    /// Adds a copy of a file that is in memory. With any such file, the loader never reads the disk.
    template <class Bytes> Loader &file(const std::string &path, const Bytes &bytes) & {
        files[path].assign(detail::bytes_of(bytes), detail::bytes_of(bytes) + std::size(bytes));
        return *this;
    }
    template <class Bytes> Loader file(const std::string &path, const Bytes &bytes) && {
        return std::move(file(path, bytes));
    }

    Dungeon load(const std::string &path) const { return Dungeon(open<KasuriDungeon>(kasuri_loader_load, path)); }
    /// The path is for messages, and for finding the files that the map refers to.
    template <class Bytes> Dungeon load_bytes(const Bytes &bytes, const char *path = nullptr) const {
        return Dungeon(open<KasuriDungeon>(kasuri_loader_load_bytes, detail::bytes_of(bytes), std::size(bytes), path));
    }
    Levels levels(const std::string &path) const { return Levels(open<KasuriLevels>(kasuri_loader_levels, path)); }
};

} // namespace kasuri
