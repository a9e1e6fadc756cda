require "tmpdir"
require "vagrant/util/downloader"
require_relative "failure"

module Rendler
  # Downloads with Vagrant's own curl, which every host has.
  module Download
    def self.save(url, path, ui: nil)
      options = %w[--connect-timeout 20 --speed-time 60 --speed-limit 1]
      options += %w[--proto-redir =https] if url.start_with?("https:")
      Vagrant::Util::Downloader.new(url, path, ui: ui, box_extra_download_options: options).download!
    rescue Vagrant::Errors::DownloaderError => e
      raise Failure, "Could not fetch #{url}: #{e.extra_data[:message].lines.first&.strip&.chomp('.')}."
    end

    def self.read(url)
      Dir.mktmpdir do |folder|
        save(url, "#{folder}/download")
        File.binread("#{folder}/download")
      end
    end
  end
end
