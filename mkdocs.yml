site_name: fastcore
use_directory_urls: false  # So that the site opens from disk, with no server.

theme:
  name: material
  font: false
  features: [navigation.sections]

nav:
  - Overview: index.md
  - Changelog: repository/CHANGELOG.md
  - Engines: [josephus.md, planes.md, decks.md, shuffles.md, memory.md, exact.md, fitting.md, strategies.md]
  - Using them: [conventions.md, reading.md, long-runs.md, kernels.md, formats.md, experiments.md, performance.md]
  - Reference:
      - api/josephus.md
      - api/planes.md
      - api/decks.md
      - api/shuffles.md
      - api/memory.md
      - api/kernels.md
      - api/montecarlo.md
      - api/plots.md
      - api/cli.md
      - api/errors.md
  - Development: [repository/CONTRIBUTING.md, architecture.md, extending.md]
not_in_nav: repository/
exclude_docs: |
  /hooks.py
  __pycache__/
hooks: [docs/hooks.py]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 2

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: numpy
            docstring_section_style: list
            filters: ["!^_"]
            inherited_members: true
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_toc_entry: false
            show_source: false
