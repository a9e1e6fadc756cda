INHERIT: mkdocs.yml
repo_url: ""
edit_uri: ""
strict: false
theme:
  font: false
plugins: [search]
extra:
  analytics: false
